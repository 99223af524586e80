<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="swallow">
    <roleset id="swallow.02" name="believe too readily">
      <aliases>
        <alias pos="v">swallow</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="believer">
          <rolelinks>
            <rolelink class="Ingestion" resource="FrameNet" version="1.7">ingestor</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="story believed">
          <rolelinks>
            <rolelink class="Ingestion" resource="FrameNet" version="1.7">ingestibles</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <!-- A deliberate defect: this frame belongs to another sense of the verb. -->
        <lexlink class="Ingestion" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="plain" src="">
        <text>Eero swallowed the whole tale .</text>
        <propbank>
          <rel relloc="1">swallowed</rel>
          <arg type="ARG0" start="0" end="0">Eero</arg>
          <arg type="ARG1" start="2" end="4">the whole tale</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
