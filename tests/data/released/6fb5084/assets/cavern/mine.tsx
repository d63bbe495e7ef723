<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="mine" tilewidth="16" tileheight="16" tilecount="32" columns="8">
 <image source="mine.png" width="128" height="64"/>
 <tile id="16" type="slope">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="17" type="slope">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="20" type="slope">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,8 16,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="21" type="slope">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="24" type="plank">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="25" type="spikes">
  <properties>
   <property name="layer" value="hazard"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="10" width="12" height="6"/>
  </objectgroup>
 </tile>
 <tile id="29">
  <animation>
   <frame tileid="29" duration="150"/>
   <frame tileid="30" duration="150"/>
  </animation>
 </tile>
</tileset>
