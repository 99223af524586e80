<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="look">
    <roleset id="look.01" name="turn the eyes towards something">
      <aliases>
        <alias pos="v">look</alias>
        <alias pos="n">look</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="looker"/>
        <role n="1" f="PPT" descr="thing looked at"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <!-- A deliberate defect: the roleset has no ARG2. -->
      <example name="through" src="">
        <text>Aino looked at the moon through a telescope .</text>
        <propbank>
          <rel relloc="1">looked</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG1" start="2" end="4">at the moon</arg>
          <arg type="ARG2" start="5" end="7">through a telescope</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
  <predicate lemma="look_up">
    <roleset id="look_up.05" name="find in a work of reference">
      <aliases>
        <alias pos="v">look_up</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="seeker"/>
        <role n="1" f="PPT" descr="information sought"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="-"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="split" src="">
        <text>Eero looked the word up .</text>
        <propbank>
          <rel relloc="1 4">looked up</rel>
          <arg type="ARG0" start="0" end="0">Eero</arg>
          <arg type="ARG1" start="2" end="3">the word</arg>
        </propbank>
      </example>
      <note>Renamed with its particle. (from look.05-v)</note>
    </roleset>
  </predicate>
</frameset>
