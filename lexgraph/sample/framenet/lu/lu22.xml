<?xml version="1.0" encoding="utf-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="22" name="buy.v" POS="V" frame="Commerce_buy" totalAnnotated="3">
  <valences>
    <FERealization total="3">
      <FE name="Buyer"/>
      <pattern total="3"><valenceUnit FE="Buyer" PT="NP" GF="Ext"/></pattern>
    </FERealization>
    <FERealization total="3">
      <FE name="Goods"/>
      <pattern total="3"><valenceUnit FE="Goods" PT="NP" GF="Obj"/></pattern>
    </FERealization>
    <FERealization total="1">
      <FE name="Seller"/>
      <pattern total="1"><valenceUnit FE="Seller" PT="PP[from]" GF="Dep"/></pattern>
    </FERealization>
    <FERealization total="2">
      <FE name="Money"/>
      <pattern total="2"><valenceUnit FE="Money" PT="PP[for]" GF="Dep"/></pattern>
    </FERealization>
    <FEGroupRealization total="1">
      <FE name="Buyer"/>
      <FE name="Goods"/>
      <FE name="Seller"/>
      <pattern total="1">
        <valenceUnit GF="Ext" PT="NP" FE="Buyer"/>
        <valenceUnit GF="Obj" PT="NP" FE="Goods"/>
        <valenceUnit GF="Dep" PT="PP[from]" FE="Seller"/>
        <annoSet ID="2201"/>
      </pattern>
    </FEGroupRealization>
    <FEGroupRealization total="2">
      <FE name="Buyer"/>
      <FE name="Goods"/>
      <FE name="Money"/>
      <pattern total="2">
        <valenceUnit GF="Ext" PT="NP" FE="Buyer"/>
        <valenceUnit GF="Obj" PT="NP" FE="Goods"/>
        <valenceUnit GF="Dep" PT="PP[for]" FE="Money"/>
        <annoSet ID="2202"/>
        <annoSet ID="2203"/>
      </pattern>
    </FEGroupRealization>
  </valences>
  <subCorpus name="sample">
    <sentence ID="2201">
      <text>Aino bought a canoe from Piet .</text>
      <annotationSet status="MANUAL" ID="2201">
        <layer rank="1" name="FE"><label start="0" end="3" name="Buyer"/><label start="12" end="18" name="Goods"/><label start="20" end="28" name="Seller"/></layer>
        <layer rank="1" name="GF"><label start="0" end="3" name="Ext"/><label start="12" end="18" name="Obj"/><label start="20" end="28" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="3" name="NP"/><label start="12" end="18" name="NP"/><label start="20" end="28" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="5" end="10" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="2202">
      <text>We bought it for a euro .</text>
      <annotationSet status="MANUAL" ID="2202">
        <layer rank="1" name="FE"><label start="0" end="1" name="Buyer"/><label start="10" end="11" name="Goods"/><label start="13" end="22" name="Money"/></layer>
        <layer rank="1" name="GF"><label start="0" end="1" name="Ext"/><label start="10" end="11" name="Obj"/><label start="13" end="22" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="1" name="NP"/><label start="10" end="11" name="NP"/><label start="13" end="22" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="3" end="8" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="2203">
      <text>The club bought two new paddles for sixty euros .</text>
      <annotationSet status="MANUAL" ID="2203">
        <layer rank="1" name="FE"><label start="0" end="7" name="Buyer"/><label start="16" end="30" name="Goods"/><label start="32" end="46" name="Money"/></layer>
        <layer rank="1" name="GF"><label start="0" end="7" name="Ext"/><label start="16" end="30" name="Obj"/><label start="32" end="46" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="7" name="NP"/><label start="16" end="30" name="NP"/><label start="32" end="46" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="9" end="14" name="Target"/></layer>
      </annotationSet>
    </sentence>
  </subCorpus>
</lexUnit>
