<?xml version="1.0" encoding="UTF-8"?>
<!--
  For nodes that publish pictures. Fast DDS sends through 512 KiB of shared memory by default, so
  one 1280x720 picture overwrites its own beginning before a busy reader has seen it.
-->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>pictures</transport_id>
      <type>SHM</type>
      <segment_size>25165824</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="so101" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>pictures</transport_id></userTransports>
    </rtps>
  </participant>
</profiles>
