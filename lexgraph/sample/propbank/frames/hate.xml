<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="hate">
    <roleset id="hate.01" name="feel a strong dislike of">
      <aliases>
        <alias pos="v">hate</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="one who feels"/>
        <role n="1" f="PPT" descr="thing hated"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="plain" src="">
        <text>Eero hates the midges .</text>
        <propbank>
          <rel relloc="1">hates</rel>
          <arg type="ARG0" start="0" end="0">Eero</arg>
          <arg type="ARG1" start="2" end="3">the midges</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
