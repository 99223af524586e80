<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="32" name="Commerce_pay">
  <definition>&lt;def-root&gt;A trade told from the side of the &lt;fen&gt;Buyer&lt;/fen&gt;, who gives up the &lt;fen&gt;Money&lt;/fen&gt;. &lt;ex&gt;&lt;fex name="Buyer"&gt;Aino&lt;/fex&gt; &lt;t&gt;paid&lt;/t&gt; &lt;fex name="Seller"&gt;him&lt;/fex&gt; &lt;fex name="Money"&gt;ninety euros&lt;/fex&gt;.&lt;/ex&gt;&lt;/def-root&gt;</definition>
  <FE ID="33" name="Buyer" abbrev="Byr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Goods&lt;/fen&gt;, having parted with the &lt;fen&gt;Money&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="34" name="Seller" abbrev="Slr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Money&lt;/fen&gt;, having parted with the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="35" name="Goods" abbrev="Gds" coreType="Core">
    <definition>&lt;def-root&gt;What is bought and sold.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="36" name="Money" abbrev="Mny" coreType="Core">
    <definition>&lt;def-root&gt;What is paid for the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FEcoreSet>
    <memberFE ID="35" name="Goods"/>
    <memberFE ID="36" name="Money"/>
  </FEcoreSet>
  <lexUnit ID="37" name="pay.v" POS="V" status="Created">
    <definition>hand over money</definition>
    <sentenceCount annotated="3" total="3"/>
  </lexUnit>
  <lexUnit ID="38" name="payment.n" POS="N" status="Created">
    <definition>an act of paying</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
