<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="19" tileheight="20" tilecount="2" columns="0">
 <tileoffset x="2" y="-1"/>
 <tile id="0"><image width="8" height="20" source="tall.png"/></tile>
 <tile id="3"><image width="19" height="11" source="wide.png"/></tile>
</tileset>
