<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="have-org-role">
    <roleset id="have-org-role.91" name="hold a post in an organisation">
      <aliases>
        <alias pos="c">have-org-role</alias>
      </aliases>
      <roles>
        <role n="0" f="PPT" descr="holder of the post"/>
        <role n="1" f="LOC" descr="organisation"/>
        <role n="2" f="PRD" descr="title"/>
      </roles>
      <usagenotes>
        <usage resource="PropBank" version="2.1.5" inuse="-"/>
        <usage resource="PropBank" version="3.4" inuse="+"/>
        <usage resource="AMR" version="2019" inuse="+"/>
      </usagenotes>
      <lexlinks/>
      <example name="title" src="">
        <text>Aino is treasurer of the club .</text>
        <propbank>
          <rel relloc="1">is</rel>
          <arg type="ARG0" start="0" end="0">Aino</arg>
          <arg type="ARG2" start="2" end="2">treasurer</arg>
          <arg type="ARG1" start="3" end="5">of the club</arg>
        </propbank>
        <amr version="2019">
          (h / have-org-role-91
             :ARG0 (p / person :name (n / name :op1 "Aino"))
             :ARG1 (c / club)
             :ARG2 (t / treasurer))
        </amr>
      </example>
    </roleset>
  </predicate>
</frameset>
