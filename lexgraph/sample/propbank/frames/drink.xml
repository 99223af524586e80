<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="drink">
    <roleset id="drink.01" name="take in liquid">
      <aliases>
        <alias pos="v">drink</alias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="drinker">
          <rolelinks>
            <rolelink class="Ingestion" resource="FrameNet" version="1.7">ingestor</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="liquid">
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
        <lexlink class="Ingestion" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="plain" src="">
        <text>The goat drank the rainwater .</text>
        <propbank>
          <rel relloc="2">drank</rel>
          <arg type="ARG0" start="0" end="1">The goat</arg>
          <arg type="ARG1" start="3" end="4">the rainwater</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
