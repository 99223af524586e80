<text id="harbour">
<s>
  <predicate>
    <governor>buy/VBD/2</governor>
    <dependencies>
      <dep algorithm="MALT" source="we/PRP/1" text="we" type="A0">we/prp/1</dep>
      <dep source="buy/VBD/2" text="buy" type="V">buy/VBD/2</dep>
      <dep algorithm="LINEAR" source="a/DT/3 boat/car/NN/4" text="a boat/car" type="A1">boat/car/nn/4</dep>
      <dep algorithm="MALT-SPAN" source="from/IN/5 Aino/NNP/6" text="from Aino" type="A2">aino/nnp/6</dep>
      <dep algorithm="FAILED" source="very/RB/8 cheaply/RB/9" text="very cheaply" type="AM-MNR">very/rb/8 cheaply/rb/9</dep>
    </dependencies>
  </predicate>
</s>
</text>
