<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="1" name="Commercial_transaction">
  <definition>&lt;def-root&gt;A &lt;fen&gt;Buyer&lt;/fen&gt; and a &lt;fen&gt;Seller&lt;/fen&gt; swap &lt;fen&gt;Money&lt;/fen&gt; and &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  <FE ID="2" name="Buyer" abbrev="Byr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Goods&lt;/fen&gt;, having parted with the &lt;fen&gt;Money&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="3" name="Seller" abbrev="Slr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Money&lt;/fen&gt;, having parted with the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="4" name="Goods" abbrev="Gds" coreType="Core">
    <definition>&lt;def-root&gt;What is bought and sold.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="5" name="Money" abbrev="Mny" coreType="Core">
    <definition>&lt;def-root&gt;What is paid for the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="6" name="transaction.n" POS="N" status="Created">
    <definition>a swap of money and goods</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
