// Gradients, rounded and rotated shapes, a clip through the stencil buffer, a layer, and text.
import QtQuick

Window {
    width: 800
    height: 600
    visible: true
    flags: Qt.FramelessWindowHint

    Rectangle {
        anchors.fill: parent
        gradient: Gradient {
            GradientStop { position: 0; color: "#1d2b53" }
            GradientStop { position: 1; color: "#7e2553" }
        }
    }
    Grid {
        anchors.centerIn: parent
        columns: 4
        spacing: 30

        Repeater {
            model: 12

            Rectangle {
                width: 150
                height: 150
                radius: 4 * index
                rotation: 5 * index - 25
                color: Qt.hsla(index / 12, 0.6, 0.6, 0.85)
                border { color: "white"; width: 3 }
                antialiasing: true
                clip: index % 2 == 0
                layer { enabled: index % 3 == 0; smooth: true }

                Text {
                    anchors.centerIn: parent
                    text: "Card " + index
                    font.pixelSize: 16 + 4 * index
                }
            }
        }
    }
}
