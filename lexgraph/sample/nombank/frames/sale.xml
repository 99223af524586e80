<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="sale">
    <roleset id="sale.01" name="a handing over for money" source="verb-sell.01">
      <roles>
        <role n="0" descr="seller"/>
        <role n="1" descr="goods sold"/>
        <role n="2" descr="buyer"/>
        <role n="3" descr="money paid"/>
      </roles>
      <example name="noun phrase">
        <text>the miller 's sale of the mill to a baker</text>
        <arg n="0">the miller 's</arg>
        <rel>sale</rel>
        <arg n="1">of the mill</arg>
        <arg n="2">to a baker</arg>
      </example>
    </roleset>
  </predicate>
</frameset>
