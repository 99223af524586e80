<?xml version="1.0" encoding="utf-8"?>
<semTypes xmlns="http://framenet.icsi.berkeley.edu">
  <semType ID="1" name="Animate_being" abbrev="Anim">
    <definition>Something that lives and moves.</definition>
  </semType>
  <semType ID="2" name="Sentient" abbrev="Sent">
    <definition>A being that feels and thinks.</definition>
    <superType supID="1" superTypeName="Animate_being"/>
  </semType>
</semTypes>
