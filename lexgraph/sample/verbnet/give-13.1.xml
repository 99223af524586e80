<?xml version="1.0" encoding="utf-8"?>
<VNCLASS ID="give-13.1">
  <MEMBERS>
    <MEMBER name="lend" verbnet_key="lend#1" wn="" fn_mapping="None" grouping="" features="+temporary"/>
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
    <THEMROLE type="Recipient">
      <SELRESTRS logic="or">
        <SELRESTR Value="+" type="animate"/>
        <SELRESTR Value="+" type="organization"/>
      </SELRESTRS>
    </THEMROLE>
  </THEMROLES>
  <FRAMES>
    <FRAME>
      <DESCRIPTION descriptionNumber="" primary="NP V NP PP.recipient" secondary="" xtag=""/>
      <EXAMPLES><EXAMPLE>Eero lent a ladder to the painter.</EXAMPLE></EXAMPLES>
      <SYNTAX>
        <NP value="Agent"/>
        <VERB/>
        <NP value="Theme"/>
        <PREP value="to"/>
        <NP value="Recipient"/>
      </SYNTAX>
      <SEMANTICS>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED value="transfer">
          <ARGS><ARG type="Event" value="e2"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Recipient"/></ARGS>
        </PRED>
        <PRED value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
        <PRED bool="!" value="has_possession">
          <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
        </PRED>
      </SEMANTICS>
    </FRAME>
    <FRAME>
      <DESCRIPTION descriptionNumber="" primary="NP V NP-Dative NP" secondary="" xtag=""/>
      <EXAMPLES><EXAMPLE>Eero lent the painter a ladder.</EXAMPLE></EXAMPLES>
      <SYNTAX>
        <NP value="Agent"/>
        <VERB/>
        <NP value="Recipient"/>
        <NP value="Theme"/>
      </SYNTAX>
      <SEMANTICS>
        <PRED value="transfer">
          <ARGS><ARG type="Event" value="e2"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Recipient"/></ARGS>
        </PRED>
      </SEMANTICS>
    </FRAME>
  </FRAMES>
  <SUBCLASSES>
    <VNSUBCLASS ID="give-13.1-1">
      <MEMBERS>
        <MEMBER name="sell" verbnet_key="sell#1" wn="sell%2:40:00" fn_mapping="Commerce_sell" grouping="" features=""/>
      </MEMBERS>
      <THEMROLES>
        <THEMROLE type="Asset">
          <SELRESTRS>
            <SELRESTR Value="+" type="currency"/>
          </SELRESTRS>
        </THEMROLE>
      </THEMROLES>
      <FRAMES>
        <FRAME>
          <DESCRIPTION descriptionNumber="" primary="NP V NP PP.recipient PP.asset" secondary="" xtag=""/>
          <EXAMPLES><EXAMPLE>He sold his canoe to Aino for ninety euros.</EXAMPLE></EXAMPLES>
          <SYNTAX>
            <NP value="Agent"/>
            <VERB/>
            <NP value="Theme"/>
            <PREP value="to"/>
            <NP value="Recipient"/>
            <PREP value="for"/>
            <NP value="Asset"/>
          </SYNTAX>
          <SEMANTICS>
            <PRED value="has_possession">
              <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
            </PRED>
            <PRED bool="!" value="has_possession">
              <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Theme"/></ARGS>
            </PRED>
            <PRED value="transfer">
              <ARGS><ARG type="Event" value="e2"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Recipient"/></ARGS>
            </PRED>
            <PRED value="has_possession">
              <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Recipient"/><ARG type="ThemRole" value="Theme"/></ARGS>
            </PRED>
            <PRED bool="!" value="has_possession">
              <ARGS><ARG type="Event" value="e3"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Theme"/></ARGS>
            </PRED>
            <PRED value="cost">
              <ARGS><ARG type="ThemRole" value="Theme"/><ARG type="ThemRole" value="Asset"/></ARGS>
            </PRED>
          </SEMANTICS>
        </FRAME>
      </FRAMES>
      <SUBCLASSES/>
    </VNSUBCLASS>
  </SUBCLASSES>
</VNCLASS>
