<?xml version="1.0" encoding="utf-8"?>
<VNCLASS ID="get-13.5.1">
  <MEMBERS>
    <MEMBER name="buy" verbnet_key="buy#1" wn="buy%2:40:00" fn_mapping="Commerce_buy" grouping="" features=""/>
    <MEMBER name="purchase" verbnet_key="purchase#1" wn="purchase%2:40:00" fn_mapping="Commerce_buy" grouping="" features=""/>
  </MEMBERS>
  <THEMROLES>
    <THEMROLE type="Agent">
      <SELRESTRS logic="or">
        <SELRESTR Value="+" type="animate"/>
        <SELRESTR Value="+" type="organization"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Theme">
      <SELRESTRS/>
    </THEMROLE>
    <THEMROLE type="Source">
      <SELRESTRS>
        <SELRESTR Value="+" type="concrete"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Asset">
      <SELRESTRS>
        <SELRESTR Value="+" type="currency"/>
      </SELRESTRS>
    </THEMROLE>
  </THEMROLES>
  <FRAMES>
    <FRAME>
      <DESCRIPTION descriptionNumber="" primary="NP V NP PP.source PP.asset" secondary="" xtag=""/>
      <EXAMPLES><EXAMPLE>Aino bought a canoe from her neighbour for ninety euros.</EXAMPLE></EXAMPLES>
      <SYNTAX>
        <NP value="Agent"/>
        <VERB/>
        <NP value="Theme"/>
        <PREP value="from"/>
        <NP value="Source"/>
        <PREP value="for"/>
        <NP value="Asset"/>
      </SYNTAX>
      <SEMANTICS>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Source"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED value="transfer">
          <ARGS><ARG type="Event" value="e2"/><ARG type="ThemRole" value="Source"/><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Agent"/></ARGS>
        </PRED>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Source"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED value="cost">
          <ARGS><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
      </SEMANTICS>
    </FRAME>
  </FRAMES>
  <SUBCLASSES/>
</VNCLASS>
