<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="17" name="Commerce_buy">
  <definition>&lt;def-root&gt;A trade told from the side of the &lt;fen&gt;Buyer&lt;/fen&gt;, who gets the &lt;fen&gt;Goods&lt;/fen&gt;. &lt;ex&gt;&lt;fex name="Buyer"&gt;Aino&lt;/fex&gt; &lt;t&gt;bought&lt;/t&gt; &lt;fex name="Gds"&gt;a canoe&lt;/fex&gt; &lt;fex name="Seller"&gt;from her neighbour&lt;/fex&gt;.&lt;/ex&gt;&lt;/def-root&gt;</definition>
  <FE ID="18" name="Buyer" abbrev="Byr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Goods&lt;/fen&gt;, having parted with the &lt;fen&gt;Money&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="19" name="Seller" abbrev="Slr" coreType="Peripheral">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Money&lt;/fen&gt;, having parted with the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="20" name="Goods" abbrev="Gds" coreType="Core">
    <definition>&lt;def-root&gt;What is bought and sold.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="21" name="Money" abbrev="Mny" coreType="Peripheral">
    <definition>&lt;def-root&gt;What is paid for the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <lexUnit ID="22" name="buy.v" POS="V" status="Created">
    <definition>get by paying</definition>
    <sentenceCount annotated="3" total="3"/>
  </lexUnit>
  <lexUnit ID="23" name="purchase.v" POS="V" status="Created">
    <definition>get by paying, said formally</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
  <lexUnit ID="24" name="purchase [act].n" POS="N" status="Created">
    <definition>an act of buying</definition>
    <sentenceCount annotated="0" total="0"/>
  </lexUnit>
</frame>
