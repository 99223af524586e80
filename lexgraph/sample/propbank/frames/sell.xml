<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="sell">
    <roleset id="sell.01" name="hand something over for money">
      <aliases>
        <alias pos="v">sell</alias>
        <alias pos="n">sale</alias>
        <argalias arg="0" pos="n">seller</argalias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="seller">
          <rolelinks>
            <rolelink class="give-13.1-1" resource="VerbNet" version="verbnet3.4">agent</rolelink>
            <rolelink class="Commerce_sell" resource="FrameNet" version="1.7">seller</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="goods sold">
          <rolelinks>
            <rolelink class="give-13.1-1" resource="VerbNet" version="verbnet3.4">theme</rolelink>
            <rolelink class="Commerce_sell" resource="FrameNet" version="1.7">goods</rolelink>
          </rolelinks>
        </role>
        <role n="2" f="GOL" descr="buyer">
          <rolelinks>
            <rolelink class="give-13.1-1" resource="VerbNet" version="verbnet3.4">recipient</rolelink>
            <rolelink class="Commerce_sell" resource="FrameNet" version="1.7">buyer</rolelink>
          </rolelinks>
        </role>
        <role n="3" f="VSP" descr="money paid">
          <rolelinks>
            <rolelink class="give-13.1-1" resource="VerbNet" version="verbnet3.4">asset</rolelink>
            <rolelink class="Commerce_sell" resource="FrameNet" version="1.7">money</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="give-13.1-1" resource="VerbNet" version="verbnet3.4"/>
        <lexlink class="Commerce_sell" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="all four" src="">
        <text>The neighbour sold his canoe to Aino for ninety euros .</text>
        <propbank>
          <rel relloc="2">sold</rel>
          <arg type="ARG0" start="0" end="1">The neighbour</arg>
          <arg type="ARG1" start="3" end="4">his canoe</arg>
          <arg type="ARG2" start="5" end="6">to Aino</arg>
          <arg type="ARG3" start="7" end="9">for ninety euros</arg>
        </propbank>
      </example>
      <example name="as a noun" src="">
        <text>The sale of the mill took a year .</text>
        <propbank>
          <rel relloc="1">sale</rel>
          <arg type="ARG1" start="2" end="4">of the mill</arg>
        </propbank>
      </example>
      <note>The verb. (from sell.01-v)</note>
      <note>The noun. (from sale.01-n)</note>
    </roleset>
  </predicate>
</frameset>
