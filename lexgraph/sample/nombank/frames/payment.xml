<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="payment">
    <roleset id="payment.01" name="a handing over of money" source="verb-pay.01">
      <roles>
        <role n="0" descr="payer"/>
        <role n="1" descr="person paid" source="2"/>
        <role n="2" descr="money paid" source="1"/>
      </roles>
      <example name="noun phrase">
        <text>her payment of ninety euros to the neighbour</text>
        <arg n="0">her</arg>
        <rel>payment</rel>
        <arg n="2">of ninety euros</arg>
        <arg n="1">to the neighbour</arg>
      </example>
    </roleset>
  </predicate>
</frameset>
