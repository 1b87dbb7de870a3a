package dev.baton.text.schema;

/**
 * The tags in which some models write an object's members, one after another. A string stands
 * between them as it is, and any other value as JSON.
 *
 * @param beforeString between a key and a string
 * @param beforeJson between a key and another value
 */
public record MemberTags(
    String beforeKey, String beforeString, String beforeJson, String afterValue) {}
