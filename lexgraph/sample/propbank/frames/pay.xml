<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="pay">
    <roleset id="pay.01" name="hand over money for something">
      <aliases>
        <alias pos="v">pay</alias>
        <alias pos="n">payment</alias>
        <alias pos="l">make_payment</alias>
        <argalias arg="0" pos="n">payer</argalias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="buyer, payer">
          <rolelinks>
            <rolelink class="pay-68" resource="VerbNet" version="verbnet3.4">agent</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="money paid">
          <rolelinks>
            <rolelink class="pay-68" resource="VerbNet" version="verbnet3.4">asset</rolelink>
          </rolelinks>
        </role>
        <role n="2" f="GOL" descr="seller, person paid">
          <rolelinks>
            <rolelink class="pay-68" resource="VerbNet" version="verbnet3.4">recipient</rolelink>
          </rolelinks>
        </role>
        <role n="3" f="VSP" descr="goods paid for">
          <rolelinks>
            <rolelink class="pay-68" resource="VerbNet" version="verbnet3.4">theme</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="pay-68" resource="VerbNet" version="verbnet3.4"/>
        <lexlink class="Commerce_pay" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="all four" src="">
        <text>Aino paid ninety euros to her neighbour for the canoe .</text>
        <propbank>
          <rel relloc="1">paid</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG1" start="2" end="3">ninety euros</arg>
          <arg type="ARG2" start="4" end="6">to her neighbour</arg>
          <arg type="ARG3" start="7" end="9">for the canoe</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
