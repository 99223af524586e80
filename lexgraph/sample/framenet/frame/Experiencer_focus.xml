<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="76" name="Experiencer_focus">
  <definition>&lt;def-root&gt;An &lt;fen&gt;Experiencer&lt;/fen&gt; has a feeling about some &lt;fen&gt;Content&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  <FE ID="77" name="Experiencer" abbrev="Exp" coreType="Core">
    <definition>&lt;def-root&gt;Who feels it.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="78" name="Content" abbrev="Cont" coreType="Core">
    <definition>&lt;def-root&gt;What the feeling is about.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="79" name="love.v" POS="V" status="Created">
    <definition>be very fond of</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
  <lexUnit ID="80" name="hate.v" POS="V" status="Created">
    <definition>dislike strongly</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
