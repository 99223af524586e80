<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="die">
    <roleset id="die.01" name="stop living">
      <aliases>
        <alias pos="v">die</alias>
      </aliases>
      <roles>
        <role n="1" f="PPT" descr="one who dies">
          <rolelinks>
            <rolelink class="Death" resource="FrameNet" version="1.7">protagonist</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="Death" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="plain" src="">
        <text>The seedlings died .</text>
        <propbank>
          <rel relloc="2">died</rel>
          <arg type="ARG1" start="0" end="1">The seedlings</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
