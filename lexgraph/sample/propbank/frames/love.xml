<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="love">
    <roleset id="love.01" name="be very fond of">
      <aliases>
        <alias pos="v">love</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="one who feels">
          <rolelinks>
            <rolelink class="Experiencer_focus" resource="FrameNet" version="1.7">experiencer</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="thing loved">
          <rolelinks>
            <rolelink class="Experiencer_focus" resource="FrameNet" version="1.7">content</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="Experiencer_focus" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="plain" src="">
        <text>Aino loves the lake .</text>
        <propbank>
          <rel relloc="1">loves</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG1" start="2" end="3">the lake</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
