<?xml version="1.0" encoding="utf-8"?>
<frame xmlns="http://framenet.icsi.berkeley.edu" ID="12" name="Commerce_money-transfer">
  <definition>&lt;def-root&gt;The half of a trade in which the &lt;fen&gt;Money&lt;/fen&gt; passes from the &lt;fen&gt;Buyer&lt;/fen&gt; to the &lt;fen&gt;Seller&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  <FE ID="13" name="Buyer" abbrev="Byr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Goods&lt;/fen&gt;, having parted with the &lt;fen&gt;Money&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="14" name="Seller" abbrev="Slr" coreType="Core">
    <definition>&lt;def-root&gt;Who ends up with the &lt;fen&gt;Money&lt;/fen&gt;, having parted with the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="15" name="Goods" abbrev="Gds" coreType="Core">
    <definition>&lt;def-root&gt;What is bought and sold.&lt;/def-root&gt;</definition>
  </FE>
  <FE ID="16" name="Money" abbrev="Mny" coreType="Core">
    <definition>&lt;def-root&gt;What is paid for the &lt;fen&gt;Goods&lt;/fen&gt;.&lt;/def-root&gt;</definition>
  </FE>
</frame>
