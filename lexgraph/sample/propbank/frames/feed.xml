<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="feed">
    <roleset id="feed.01" name="give food to someone">
      <aliases>
        <alias pos="v">feed</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="giver of food"/>
        <role n="1" f="PPT" descr="food"/>
        <role n="2" f="GOL" descr="eater"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="plain" src="">
        <text>Aino fed some hay to the goat .</text>
        <propbank>
          <rel relloc="1">fed</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG1" start="2" end="3">some hay</arg>
          <arg type="ARG2" start="4" end="6">to the goat</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
