#pragma once

struct drop {
    float height;
    float speed;
    char kind;
    double rest[14];
};
