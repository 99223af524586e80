<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="vend">
    <roleset id="vend.01" name="hand something over for money, in the street">
      <aliases>
        <alias pos="v">vend</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="seller"/>
        <role n="1" f="PPT" descr="goods sold"/>
        <role n="2" f="GOL" descr="buyer"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="plain" src="">
        <text>Eero vends roasted nuts to the tourists .</text>
        <propbank>
          <rel relloc="1">vends</rel>
          <arg type="ARG0" start="0" end="0">Eero</arg>
          <arg type="ARG1" start="2" end="3">roasted nuts</arg>
          <arg type="ARG2" start="4" end="6">to the tourists</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
