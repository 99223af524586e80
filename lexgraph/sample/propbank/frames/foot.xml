<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="foot_bill">
    <roleset id="foot_bill.02" name="bear the cost of something">
      <aliases>
        <alias pos="m">foot_bill</alias>
        <mwp-descriptions id="foot_bill">
          <syntaxdesc slots="A B">
            <token slot="A" pos="VB*" head="" dep="" arg="">foot</token>
            <token slot="B" pos="NN" head="A" dep="obj" arg="">bill</token>
          </syntaxdesc>
          <mapping>
            <source>(A / foot-01 :ARG0 (n / NARG0) :ARG1 (B / bill))</source>
            <target>(A / pay-01 :ARG0 (n / NARG0) :ARG3 (n1 / NARG1))</target>
          </mapping>
        </mwp-descriptions>
      </aliases>
      <roles>
        <role n="0" f="PAG" descr="payer"/>
        <role n="1" f="PPT" descr="thing paid for"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="-"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="idiom" src="">
        <text>The town footed the bill for the bridge .</text>
        <propbank>
          <rel relloc="2 4">footed bill</rel>
          <arg type="ARG0" start="0" end="1">The town</arg>
          <arg type="ARG1" start="5" end="7">for the bridge</arg>
        </propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
