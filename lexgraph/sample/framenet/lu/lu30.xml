<?xml version="1.0" encoding="utf-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="30" name="sell.v" POS="V" frame="Commerce_sell" totalAnnotated="3">
  <valences>
    <FERealization total="3">
      <FE name="Seller"/>
      <pattern total="3"><valenceUnit FE="Seller" PT="NP" GF="Ext"/></pattern>
    </FERealization>
    <FERealization total="3">
      <FE name="Goods"/>
      <pattern total="3"><valenceUnit FE="Goods" PT="NP" GF="Obj"/></pattern>
    </FERealization>
    <FERealization total="2">
      <FE name="Buyer"/>
      <pattern total="2"><valenceUnit FE="Buyer" PT="PP[to]" GF="Dep"/></pattern>
    </FERealization>
    <FERealization total="1">
      <FE name="Money"/>
      <pattern total="1"><valenceUnit FE="Money" PT="PP[for]" GF="Dep"/></pattern>
    </FERealization>
    <FEGroupRealization total="2">
      <FE name="Buyer"/>
      <FE name="Goods"/>
      <FE name="Seller"/>
      <pattern total="2">
        <valenceUnit GF="Dep" PT="PP[to]" FE="Buyer"/>
        <valenceUnit GF="Obj" PT="NP" FE="Goods"/>
        <valenceUnit GF="Ext" PT="NP" FE="Seller"/>
        <annoSet ID="3001"/>
        <annoSet ID="3002"/>
      </pattern>
    </FEGroupRealization>
    <FEGroupRealization total="1">
      <FE name="Goods"/>
      <FE name="Money"/>
      <FE name="Seller"/>
      <pattern total="1">
        <valenceUnit GF="Obj" PT="NP" FE="Goods"/>
        <valenceUnit GF="Dep" PT="PP[for]" FE="Money"/>
        <valenceUnit GF="Ext" PT="NP" FE="Seller"/>
        <annoSet ID="3003"/>
      </pattern>
    </FEGroupRealization>
  </valences>
  <subCorpus name="sample">
    <sentence ID="3001">
      <text>Piet sold the canoe to Aino .</text>
      <annotationSet status="MANUAL" ID="3001">
        <layer rank="1" name="FE"><label start="0" end="3" name="Seller"/><label start="10" end="18" name="Goods"/><label start="20" end="26" name="Buyer"/></layer>
        <layer rank="1" name="GF"><label start="0" end="3" name="Ext"/><label start="10" end="18" name="Obj"/><label start="20" end="26" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="3" name="NP"/><label start="10" end="18" name="NP"/><label start="20" end="26" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="5" end="8" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="3002">
      <text>They sell rope to sailors .</text>
      <annotationSet status="MANUAL" ID="3002">
        <layer rank="1" name="FE"><label start="0" end="3" name="Seller"/><label start="10" end="13" name="Goods"/><label start="15" end="24" name="Buyer"/></layer>
        <layer rank="1" name="GF"><label start="0" end="3" name="Ext"/><label start="10" end="13" name="Obj"/><label start="15" end="24" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="3" name="NP"/><label start="10" end="13" name="NP"/><label start="15" end="24" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="5" end="8" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="3003">
      <text>She sold the oars for ten euros .</text>
      <annotationSet status="MANUAL" ID="3003">
        <layer rank="1" name="FE"><label start="0" end="2" name="Seller"/><label start="9" end="16" name="Goods"/><label start="18" end="30" name="Money"/></layer>
        <layer rank="1" name="GF"><label start="0" end="2" name="Ext"/><label start="9" end="16" name="Obj"/><label start="18" end="30" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="2" name="NP"/><label start="9" end="16" name="NP"/><label start="18" end="30" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="4" end="7" name="Target"/></layer>
      </annotationSet>
    </sentence>
  </subCorpus>
</lexUnit>
