<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="72" name="Killing">
  <definition>&lt;def-root&gt;A &lt;fen&gt;Killer&lt;/fen&gt; ends the life of a &lt;fen&gt;Victim&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  <FE ID="73" name="Killer" abbrev="Klr" coreType="Core">
    <definition>&lt;def-root&gt;Who or what kills.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="74" name="Victim" abbrev="Vic" coreType="Core">
    <definition>&lt;def-root&gt;Who or what dies.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="75" name="kill.v" POS="V" status="Created">
    <definition>end a life</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
