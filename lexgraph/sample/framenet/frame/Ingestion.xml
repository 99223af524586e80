<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="39" name="Ingestion">
  <definition>&lt;def-root&gt;An &lt;fen&gt;Ingestor&lt;/fen&gt; swallows &lt;fen&gt;Ingestibles&lt;/fen&gt;. &lt;ex&gt;&lt;fex name="Ingestor"&gt;The goat&lt;/fex&gt; &lt;t&gt;ate&lt;/t&gt; &lt;fex name="Ingestibles"&gt;my map&lt;/fex&gt;.&lt;/ex&gt;&lt;/def-root&gt;</definition>
  <FE ID="40" name="Ingestor" abbrev="Ing" coreType="Core">
    <definition>&lt;def-root&gt;Who eats or drinks.&lt;/def-root&gt;</definition>
    <semType ID="2" name="Sentient"/>
  </FE>
  <FE ID="41" name="Ingestibles" abbrev="Food" coreType="Core">
    <definition>&lt;def-root&gt;The food or drink.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="42" name="eat.v" POS="V" status="Created">
    <definition>take in food</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
  <lexUnit ID="43" name="gobble.v" POS="V" status="Created">
    <definition>eat fast</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
  <lexUnit ID="82" name="drink.v" POS="V" status="Created">
    <definition>take in liquid</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
