<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="25" name="Commerce_sell">
  <definition>&lt;def-root&gt;A trade told from the side of the &lt;fen&gt;Seller&lt;/fen&gt;, who gives up the &lt;fen&gt;Goods&lt;/fen&gt;. &lt;ex&gt;&lt;fex name="Seller"&gt;He&lt;/fex&gt; &lt;t&gt;sold&lt;/t&gt; &lt;fex name="Goods"&gt;the canoe&lt;/fex&gt; &lt;fex name="Money"&gt;for ninety euros&lt;/fex&gt;.&lt;/ex&gt;&lt;/def-root&gt;</definition>
  <FE ID="26" name="Buyer" abbrev="Byr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Goods&lt;/fen&gt;, having parted with the &lt;fen&gt;Money&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="27" name="Seller" abbrev="Slr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Money&lt;/fen&gt;, having parted with the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="28" name="Goods" abbrev="Gds" coreType="Core">
    <definition>&lt;def-root&gt;What is bought and sold.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="29" name="Money" abbrev="Mny" coreType="Peripheral">
    <definition>&lt;def-root&gt;What is paid for the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="30" name="sell.v" POS="V" status="Created">
    <definition>hand over for money</definition>
    <sentenceCount annotated="3" total="3"/>
  </lexUnit>
  <lexUnit ID="31" name="sale.n" POS="N" status="Created">
    <definition>an act of selling</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
  <lexUnit ID="81" name="vend.v" POS="V" status="Created">
    <definition>hand over for money, in the street</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
