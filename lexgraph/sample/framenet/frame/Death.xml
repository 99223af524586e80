<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="69" name="Death">
  <definition>&lt;def-root&gt;The life of a &lt;fen&gt;Protagonist&lt;/fen&gt; ends.&lt;/def-root&gt;</definition>
  <FE ID="70" name="Protagonist" abbrev="Prot" coreType="Core">
    <definition>&lt;def-root&gt;Who or what dies.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="71" name="die.v" POS="V" status="Created">
    <definition>stop living</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
