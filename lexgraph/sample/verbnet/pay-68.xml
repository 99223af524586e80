<?xml version="1.0" encoding="utf-8"?>
<VNCLASS ID="pay-68">
  <MEMBERS>
    <MEMBER name="pay" verbnet_key="pay#1" wn="pay%2:40:00" fn_mapping="Commerce_pay" grouping="" features=""/>
  </MEMBERS>
  <THEMROLES>
    <THEMROLE type="Agent">
      <SELRESTRS logic="or">
        <SELRESTR Value="+" type="animate"/>
        <SELRESTR Value="+" type="organization"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Asset">
      <SELRESTRS>
        <SELRESTR Value="+" type="currency"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Recipient">
      <SELRESTRS logic="or">
        <SELRESTR Value="+" type="animate"/>
        <SELRESTR Value="+" type="organization"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Theme">
      <SELRESTRS/>
    </THEMROLE>
  </THEMROLES>
  <FRAMES>
    <FRAME>
      <DESCRIPTION descriptionNumber="" primary="NP V NP PP.recipient PP.theme" secondary="" xtag=""/>
      <EXAMPLES><EXAMPLE>Aino paid ninety euros to him for the canoe.</EXAMPLE></EXAMPLES>
      <SYNTAX>
        <NP value="Agent"/>
        <VERB/>
        <NP value="Asset"/>
        <PREP value="to"/>
        <NP value="Recipient"/>
        <PREP value="for"/>
        <NP value="Theme"/>
      </SYNTAX>
      <SEMANTICS>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
        <PRED value="transfer">
          <ARGS><ARG type="Event" value="e2"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Asset"/><ARG type="ThemRole" value="Recipient"/></ARGS>
        </PRED>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED value="cost">
          <ARGS><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Asset"/></ARGS>
        </PRED>
      </SEMANTICS>
    </FRAME>
  </FRAMES>
  <SUBCLASSES/>
</VNCLASS>
