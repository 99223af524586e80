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
  </valences>
</lexUnit>
