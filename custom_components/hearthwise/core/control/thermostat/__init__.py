"""Between a room's plan and its thermostats: holds, windows, dead sensors and the limits of real devices."""
