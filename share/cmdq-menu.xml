<?xml version="1.0" encoding="UTF-8"?>
<!-- The menu of the waybar item; docs/guides/install.md has the configuration that goes with it. -->
<interface>
  <object class="GtkMenu" id="menu">
    <child>
      <object class="GtkMenuItem" id="refresh"><property name="label">Refresh</property></object>
    </child>
    <child>
      <object class="GtkMenuItem" id="open"><property name="label">Open</property></object>
    </child>
    <child>
      <object class="GtkMenuItem" id="settings"><property name="label">Settings</property></object>
    </child>
    <child>
      <object class="GtkMenuItem" id="logs"><property name="label">Log folder</property></object>
    </child>
    <child>
      <object class="GtkMenuItem" id="stop"><property name="label">Stop</property></object>
    </child>
  </object>
</interface>
