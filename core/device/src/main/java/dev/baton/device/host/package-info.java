/** The host as a device. */
@NullMarked
package dev.baton.device.host;

import org.jspecify.annotations.NullMarked;
