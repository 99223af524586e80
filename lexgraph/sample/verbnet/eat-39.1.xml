<?xml version="1.0" encoding="utf-8"?>
<VNCLASS ID="eat-39.1">
  <MEMBERS>
    <MEMBER name="eat" verbnet_key="eat#1" wn="eat%2:34:00" fn_mapping="Ingestion" grouping="" features=""/>
    <MEMBER name="gobble" verbnet_key="gobble#1" wn="?gobble%2:34:00" fn_mapping="None" grouping="" features=""/>
  </MEMBERS>
  <THEMROLES>
    <THEMROLE type="Agent">
      <SELRESTRS>
        <SELRESTR Value="+" type="animate"/>
      </SELRESTRS>
    </THEMROLE>
    <THEMROLE type="Patient">
      <SELRESTRS>
        <SELRESTR Value="+" type="comestible"/>
        <SELRESTR Value="-" type="animate"/>
      </SELRESTRS>
    </THEMROLE>
  </THEMROLES>
  <FRAMES>
    <FRAME>
      <DESCRIPTION descriptionNumber="" primary="NP V NP" secondary="" xtag=""/>
      <EXAMPLES><EXAMPLE>The goat ate my map.</EXAMPLE></EXAMPLES>
      <SYNTAX>
        <NP value="Agent"/>
        <VERB/>
        <NP value="Patient"/>
      </SYNTAX>
      <SEMANTICS>
        <PRED value="take_in">
          <ARGS><ARG type="Event" value="e1"/><ARG type="ThemRole" value="Agent"/><ARG type="ThemRole" value="Patient"/></ARGS>
        </PRED>
      </SEMANTICS>
    </FRAME>
  </FRAMES>
  <SUBCLASSES/>
</VNCLASS>
