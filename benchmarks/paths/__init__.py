"""Every feature through every interface, on small and large inputs. Linux only. docs/speed.md explains the tables."""
