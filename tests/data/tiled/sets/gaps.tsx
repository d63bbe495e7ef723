<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="gaps" tilewidth="8" tileheight="8" spacing="1" margin="2" tilecount="6" columns="3">
 <image source="gaps.png" trans="ff00ff" width="30" height="21"/>
</tileset>
