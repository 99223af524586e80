<?xml version="1.0" encoding="utf-8"?>
<frameRelations xmlns="http://framenet.icsi.berkeley.edu">
  <frameRelationType ID="1" name="Perspective_on" superFrameName="Neutral" subFrameName="Perspectivized">
    <frameRelation ID="44" superFrameName="Commerce_goods-transfer" subFrameName="Commerce_buy" supID="7" subID="17">
      <FERelation ID="45" superFEName="Buyer" subFEName="Buyer" supID="8" subID="18"/>
      <FERelation ID="46" superFEName="Seller" subFEName="Seller" supID="9" subID="19"/>
      <FERelation ID="47" superFEName="Goods" subFEName="Goods" supID="10" subID="20"/>
      <FERelation ID="48" superFEName="Money" subFEName="Money" supID="11" subID="21"/>
    </frameRelation>
    <frameRelation ID="49" superFrameName="Commerce_goods-transfer" subFrameName="Commerce_sell" supID="7" subID="25">
      <FERelation ID="50" superFEName="Buyer" subFEName="Buyer" supID="8" subID="26"/>
      <FERelation ID="51" superFEName="Seller" subFEName="Seller" supID="9" subID="27"/>
      <FERelation ID="52" superFEName="Goods" subFEName="Goods" supID="10" subID="28"/>
      <FERelation ID="53" superFEName="Money" subFEName="Money" supID="11" subID="29"/>
    </frameRelation>
    <frameRelation ID="54" superFrameName="Commerce_money-transfer" subFrameName="Commerce_pay" supID="12" subID="32">
      <FERelation ID="55" superFEName="Buyer" subFEName="Buyer" supID="13" subID="33"/>
      <FERelation ID="56" superFEName="Seller" subFEName="Seller" supID="14" subID="34"/>
      <FERelation ID="57" superFEName="Goods" subFEName="Goods" supID="15" subID="35"/>
      <FERelation ID="58" superFEName="Money" subFEName="Money" supID="16" subID="36"/>
    </frameRelation>
  </frameRelationType>
  <frameRelationType ID="2" name="Subframe" superFrameName="Complex" subFrameName="Component">
    <frameRelation ID="59" superFrameName="Commercial_transaction" subFrameName="Commerce_goods-transfer" supID="1" subID="7">
      <FERelation ID="60" superFEName="Buyer" subFEName="Buyer" supID="2" subID="8"/>
      <FERelation ID="61" superFEName="Seller" subFEName="Seller" supID="3" subID="9"/>
      <FERelation ID="62" superFEName="Goods" subFEName="Goods" supID="4" subID="10"/>
      <FERelation ID="63" superFEName="Money" subFEName="Money" supID="5" subID="11"/>
    </frameRelation>
    <frameRelation ID="64" superFrameName="Commercial_transaction" subFrameName="Commerce_money-transfer" supID="1" subID="12">
      <FERelation ID="65" superFEName="Buyer" subFEName="Buyer" supID="2" subID="13"/>
      <FERelation ID="66" superFEName="Seller" subFEName="Seller" supID="3" subID="14"/>
      <FERelation ID="67" superFEName="Goods" subFEName="Goods" supID="4" subID="15"/>
      <FERelation ID="68" superFEName="Money" subFEName="Money" supID="5" subID="16"/>
    </frameRelation>
  </frameRelationType>
  <frameRelationType ID="3" name="Causative_of" superFrameName="Causative" subFrameName="Inchoative/state">
    <frameRelation ID="83" superFrameName="Killing" subFrameName="Death" supID="72" subID="69">
      <FERelation ID="84" superFEName="Victim" subFEName="Protagonist" supID="74" subID="70"/>
    </frameRelation>
  </frameRelationType>
</frameRelations>
