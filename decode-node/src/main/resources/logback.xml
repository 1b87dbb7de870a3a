<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property name="role" value="decode"/>
  <include resource="dev/baton/node/logging.xml"/>
</configuration>
