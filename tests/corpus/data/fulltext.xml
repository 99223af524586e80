<?xml version="1.0" encoding="UTF-8"?>
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
  <sentence ID="1">
    <text>Bakers buy dark rye flour</text>
    <annotationSet status="UNANN">
      <layer rank="1" name="PENN">
        <label start="0" end="5" name="nns"/><label start="7" end="9" name="VVP"/><label start="11" end="14" name="jj"/>
        <label start="16" end="18" name="nn"/><label start="20" end="24" name="nn"/>
      </layer>
    </annotationSet>
    <annotationSet ID="7" status="MANUAL" luName="buy.v" frameName="Commerce_buy">
      <layer rank="1" name="Target"><label start="7" end="9" name="Target"/></layer>
      <layer rank="1" name="FE">
        <label start="0" end="5" name="Buyer"/><label start="11" end="24" name="Goods"/><label itype="INI" name="Seller"/>
      </layer>
      <layer rank="1" name="GF"><label start="0" end="5" name="Ext"/><label start="11" end="24" name="Obj"/></layer>
    </annotationSet>
  </sentence>
</fullTextAnnotation>
