<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="kill">
    <roleset id="kill.01" name="end a life">
      <aliases>
        <alias pos="v">kill</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="killer">
          <rolelinks>
            <rolelink class="Killing" resource="FrameNet" version="1.7">killer</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="one who dies">
          <rolelinks>
            <rolelink class="Killing" resource="FrameNet" version="1.7">victim</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="Killing" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="plain" src="">
        <text>The frost killed the seedlings .</text>
        <propbank>
          <rel relloc="2">killed</rel>
          <arg type="ARG0" start="0" end="1">The frost</arg>
          <arg type="ARG1" start="3" end="4">the seedlings</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
