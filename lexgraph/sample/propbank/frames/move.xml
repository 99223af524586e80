<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="move">
    <roleset id="move.01" name="go or take to another place">
      <aliases>
        <alias pos="v">move</alias>
        <alias pos="n">movement</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="mover"/>
        <role n="1" f="PPT" descr="thing moved"/>
        <role n="2" f="GOL" descr="destination"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="caused" src="">
        <text>We moved the piano to the porch .</text>
        <propbank>
          <rel relloc="1">moved</rel>
          <arg type="ARG0" start="0" end="0">We</arg>
          <arg type="ARG1" start="2" end="3">the piano</arg>
          <arg type="ARG2" start="4" end="6">to the porch</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
