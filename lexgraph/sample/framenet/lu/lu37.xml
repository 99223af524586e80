<?xml version="1.0" encoding="utf-8"?>
<lexUnit xmlns="http://framenet.icsi.berkeley.edu" ID="37" name="pay.v" POS="V" frame="Commerce_pay" totalAnnotated="3">
  <valences>
    <FERealization total="3">
      <FE name="Buyer"/>
      <pattern total="3"><valenceUnit FE="Buyer" PT="NP" GF="Ext"/></pattern>
    </FERealization>
    <FERealization total="3">
      <FE name="Money"/>
      <pattern total="3"><valenceUnit FE="Money" PT="NP" GF="Obj"/></pattern>
    </FERealization>
    <FERealization total="1">
      <FE name="Seller"/>
      <pattern total="1"><valenceUnit FE="Seller" PT="PP[to]" GF="Dep"/></pattern>
    </FERealization>
    <FERealization total="2">
      <FE name="Goods"/>
      <pattern total="2"><valenceUnit FE="Goods" PT="PP[for]" GF="Dep"/></pattern>
    </FERealization>
    <FEGroupRealization total="2">
      <FE name="Buyer"/>
      <FE name="Goods"/>
      <FE name="Money"/>
      <pattern total="2">
        <valenceUnit GF="Ext" PT="NP" FE="Buyer"/>
        <valenceUnit GF="Dep" PT="PP[for]" FE="Goods"/>
        <valenceUnit GF="Obj" PT="NP" FE="Money"/>
        <annoSet ID="3701"/>
        <annoSet ID="3702"/>
      </pattern>
    </FEGroupRealization>
    <FEGroupRealization total="1">
      <FE name="Buyer"/>
      <FE name="Money"/>
      <FE name="Seller"/>
      <pattern total="1">
        <valenceUnit GF="Ext" PT="NP" FE="Buyer"/>
        <valenceUnit GF="Obj" PT="NP" FE="Money"/>
        <valenceUnit GF="Dep" PT="PP[to]" FE="Seller"/>
        <annoSet ID="3703"/>
      </pattern>
    </FEGroupRealization>
  </valences>
  <subCorpus name="sample">
    <sentence ID="3701">
      <text>Aino paid ninety euros for the canoe .</text>
      <annotationSet status="MANUAL" ID="3701">
        <layer rank="1" name="FE"><label start="0" end="3" name="Buyer"/><label start="10" end="21" name="Money"/><label start="23" end="35" name="Goods"/></layer>
        <layer rank="1" name="GF"><label start="0" end="3" name="Ext"/><label start="10" end="21" name="Obj"/><label start="23" end="35" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="3" name="NP"/><label start="10" end="21" name="NP"/><label start="23" end="35" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="5" end="8" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="3702">
      <text>I paid a euro for it .</text>
      <annotationSet status="MANUAL" ID="3702">
        <layer rank="1" name="FE"><label start="0" end="0" name="Buyer"/><label start="7" end="12" name="Money"/><label start="14" end="19" name="Goods"/></layer>
        <layer rank="1" name="GF"><label start="0" end="0" name="Ext"/><label start="7" end="12" name="Obj"/><label start="14" end="19" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="0" name="NP"/><label start="7" end="12" name="NP"/><label start="14" end="19" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="2" end="5" name="Target"/></layer>
      </annotationSet>
    </sentence>
    <sentence ID="3703">
      <text>We paid the rent to Piet .</text>
      <annotationSet status="MANUAL" ID="3703">
        <layer rank="1" name="FE"><label start="0" end="1" name="Buyer"/><label start="8" end="15" name="Money"/><label start="17" end="23" name="Seller"/></layer>
        <layer rank="1" name="GF"><label start="0" end="1" name="Ext"/><label start="8" end="15" name="Obj"/><label start="17" end="23" name="Dep"/></layer>
        <layer rank="1" name="PT"><label start="0" end="1" name="NP"/><label start="8" end="15" name="NP"/><label start="17" end="23" name="PP"/></layer>
        <layer rank="1" name="Target"><label start="3" end="6" name="Target"/></layer>
      </annotationSet>
    </sentence>
  </subCorpus>
</lexUnit>
