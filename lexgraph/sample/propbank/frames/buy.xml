<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="buy">
    <roleset id="buy.01" name="get something by paying for it">
      <aliases>
        <alias pos="v">buy</alias>
        <alias pos="n">buying</alias>
        <argalias arg="0" pos="n">buyer</argalias>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="buyer">
          <rolelinks>
            <rolelink class="get-13.5.1" resource="VerbNet" version="verbnet3.4">agent</rolelink>
            <rolelink class="Commerce_buy" resource="FrameNet" version="1.7">buyer</rolelink>
          </rolelinks>
        </role>
        <role n="1" f="PPT" descr="goods bought">
          <rolelinks>
            <rolelink class="get-13.5.1" resource="VerbNet" version="verbnet3.4">theme</rolelink>
            <rolelink class="Commerce_buy" resource="FrameNet" version="1.7">goods</rolelink>
          </rolelinks>
        </role>
        <role n="2" f="DIR" descr="seller">
          <rolelinks>
            <rolelink class="get-13.5.1" resource="VerbNet" version="verbnet3.4">source</rolelink>
            <rolelink class="Commerce_buy" resource="FrameNet" version="1.7">seller</rolelink>
          </rolelinks>
        </role>
        <role n="3" f="VSP" descr="money paid">
          <rolelinks>
            <rolelink class="get-13.5.1" resource="VerbNet" version="verbnet3.4">asset</rolelink>
          </rolelinks>
        </role>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="+"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks>
        <lexlink class="get-13.5.1" resource="VerbNet" version="verbnet3.4"/>
        <lexlink class="Commerce_buy" resource="FrameNet" version="1.7"/>
      </lexlinks>
      <example name="all four" src="">
        <text>Aino bought a canoe from her neighbour for ninety euros .</text>
        <propbank>
          <rel relloc="1">bought</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG1" start="2" end="3">a canoe</arg>
          <arg type="ARG2" start="4" end="6">from her neighbour</arg>
          <arg type="ARG3" start="7" end="9">for ninety euros</arg>
        </propbank>
      </example>
      <example name="with a graph" src="">
        <text>The baker bought flour yesterday .</text>
        <propbank>
          <rel relloc="2">bought</rel>
          <arg type="ARG0" start="0" end="1">The baker</arg>
          <arg type="ARG1" start="3" end="3">flour</arg>
          <arg type="ARGM-TMP" start="4" end="4">yesterday</arg>
        </propbank>
        <amr version="2019">
          (b / buy-01
             :ARG0 (b2 / baker)
             :ARG1 (f / flour)
             :time (y / yesterday))
        </amr>
      </example>
      <note>The money may be left unsaid. (from buy.01-v)</note>
    </roleset>
  </predicate>
</frameset>
