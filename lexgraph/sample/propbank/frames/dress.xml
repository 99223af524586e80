<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="dress">
    <roleset id="dress.01" name="put clothes on someone">
      <aliases>
        <alias pos="v">dress</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="dresser"/>
        <role n="1" f="PPT" descr="wearer"/>
        <role n="2" f="MNR" descr="clothes"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="transitive" src="">
        <text>Eero dressed the twins in raincoats .</text>
        <propbank>
          <rel relloc="1">dressed</rel>
          <arg type="ARG0" start="0" end="0">Eero</arg>
          <arg type="ARG1" start="2" end="3">the twins</arg>
          <arg type="ARG2" start="4" end="5">in raincoats</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
