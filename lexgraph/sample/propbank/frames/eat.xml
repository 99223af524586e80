<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="eat">
    <roleset id="eat.01" name="take in food">
      <aliases>
        <alias pos="v">eat</alias>
        <alias pos="n">eating</alias>
        <argalias arg="0" pos="n">eater</argalias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="eater">
          <rolelinks>
            <rolelink class="eat-39.1" resource="VerbNet" version="verbnet3.4">agent</rolelink>
            <rolelink class="Ingestion" resource="FrameNet" version="1.7">ingestor</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="food">
          <rolelinks>
            <rolelink class="eat-39.1" resource="VerbNet" version="verbnet3.4">patient</rolelink>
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
        <lexlink class="eat-39.1" resource="VerbNet" version="verbnet3.4"/>
        <lexlink class="Ingestion" resource="FrameNet" version="1.7"/>
        <!-- A deliberate defect: there is no such class. -->
        <lexlink class="nibble-39.9" resource="VerbNet" version="verbnet3.4"/>
      </lexlinks>
      <example name="transitive" src="">
        <text>The goat ate my map .</text>
        <propbank>
          <rel relloc="2">ate</rel>
          <arg type="ARG0" start="0" end="1">The goat</arg>
          <arg type="ARG1" start="3" end="4">my map</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
