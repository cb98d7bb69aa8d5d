<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="square" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="square.png" width="80" height="16"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,0 16,-9"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="6" height="16"/>
   <object id="2" x="8" y="8" width="8" height="8">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 6,0 6,10 13,10 13,16 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="5" y="0" width="12" height="6" rotation="30"/>
  </objectgroup>
 </tile>
</tileset>
