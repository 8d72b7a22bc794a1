using System;
using System.Collections.Generic;
using System.Linq;
using Meshblade;
using UnityEngine;
using UnityEngine.Rendering;
using static ModelTests;
using static Program;
using static UnityTests;
using Object = UnityEngine.Object;

/// <summary>The ways of Unity's own that real prefabs and scenes bring with them.</summary>
internal static class EngineTests
{
    private static readonly Plane Middle = new Plane(Right, default);

    private static Renderer RendererOf(GameObject target) => target.GetComponent<Renderer>();

    public static void AChildTakesItsShareOfTheBodyAboveIt()
    {
        var car = new GameObject("car");
        var (body, wheels) = (car.AddComponent<Rigidbody>(), new[] { 0, 2, 4 }.Select(y => Below(car, Cube("wheel", 0, y, 0))).ToArray());
        body.mass = 9;
        foreach (var wheel in wheels)
        {
            Check(!body.isKinematic);
            Near(wheel.Slice(Middle).Sum(piece => piece.GetComponent<Rigidbody>().mass), 3);
        }
        Check(body.isKinematic && !body.detectCollisions);
    }

    public static void ChildrenThatOneCutReachesShareTheBodyAboveThem()
    {
        var car = new GameObject("car");
        var (body, masses) = (car.AddComponent<Rigidbody>(), new List<float>());
        foreach (var y in new[] { 0, 2, 4 }) Below(car, Cube("wheel", 0, y, 0)).AddComponent<Sliceable>();
        body.mass = 9;
        MeshbladeScene.Instance.onSliced.AddListener(result => masses.AddRange(result.Pieces.Select(piece => piece.GetComponent<Rigidbody>().mass)));
        MeshbladeScene.Instance.SliceLater(Middle.ToShape());
        Settle();
        Check(masses.Count == 6 && masses.All(mass => Math.Abs(mass - 1.5) < 1e-3) && body.isKinematic, string.Join(" ", masses));
    }

    public static void AnOriginalThatWasOnlyDeactivatedCanBeCutAgain()
    {
        foreach (var original in new[] { Cube("lone", 0, 0, 0), Below(new GameObject("model"), Cube("part", 0, 0, 0)).transform.parent.gameObject })
        {
            original.AddComponent<Sliceable>().destroyOriginal = false;
            for (var life = 0; life < 2; life++)
            {
                original.SetActive(true);
                Check(original.Slice(Middle).Length == 2 && !original.activeInHierarchy);
                Settle();
            }
        }
    }

    public static void OnlyTheFinestLevelOfDetailIsPickedAndCut()
    {
        foreach (var cutsRoot in new[] { true, false })
        {
            Engine.Reset();
            var root = new GameObject("rock");
            var (fine, coarse) = (Below(root, Cube("LOD0", 0, 0, 0)), Below(root, Cube("LOD1", 0, 0, -0.1f)));
            root.AddComponent<LODGroup>().Levels = Array.ConvertAll(new[] { fine, coarse }, level => new LOD { renderers = new[] { RendererOf(level) } });
            AddCamera().AddComponent<Picker>();
            Settle();
            Check(At(0, 0).gameObject == fine);
            Near((cutsRoot ? root : fine).Slice(Middle).Sum(piece => Drawn(piece).Mass.Volume), 1);
            Check(!RendererOf(coarse).enabled && coarse.transform.parent == root.transform);
        }
    }

    public static void WhatIsNotDrawnIsNotPickedOrCut()
    {
        var hiders = new Action<Renderer>[] { hidden => hidden.forceRenderingOff = true, hidden => hidden.shadowCastingMode = ShadowCastingMode.ShadowsOnly, hidden => Object.Destroy(hidden.GetComponent<MeshFilter>().sharedMesh) };
        foreach (var hide in hiders)
        {
            var cube = Cube("cube", 0, 0, 0).AddComponent<Sliceable>().gameObject;
            Settle();
            hide(RendererOf(cube));
            Settle();
            Check(At(0, 0) == null && cube.Slice(Middle).Length == 0);
        }
    }

    public static void AShadowInViewDoesNotMakeItsCasterVisible()
    {
        var (seen, behind) = (Cube("seen", 0, 0, 0).AddComponent<Sliceable>(), Cube("behind", 0, 0, -9).AddComponent<Sliceable>());
        AddCamera();
        MeshbladeScene.Instance.cutOnlyVisible = true;
        MeshbladeScene.Instance.SliceLater(Middle.ToShape());
        Settle();
        Check(seen == null && behind != null && behind.GetComponent<Renderer>().isVisible);
    }

    public static void PiecesKeepTheirParentsLookAndNothingOfTheirLastUse()
    {
        var (parent, own, outline) = (RendererOf(Cube("cube", 0, 0, 0)), new Material(null) { name = "paint (Instance)", color = new Color(0, 1, 0) }, new Material(null));
        (parent.Tint, parent.renderingLayerMask, parent.receiveShadows, parent.lightProbeUsage, parent.sharedMaterials) = (new Color(1, 0, 0), 6, false, LightProbeUsage.BlendProbes, new[] { own, outline });
        var half = parent.gameObject.Slice(Middle)[0];
        Object.Destroy(own);
        Settle();
        var quarters = half.Slice(new Plane(Vector3.up, default));
        Settle();
        var (piece, mesh) = (RendererOf(quarters[0]), quarters[0].GetComponent<MeshFilter>().sharedMesh);
        Check(piece.Tint?.r == 1 && piece.renderingLayerMask == 6 && !piece.receiveShadows && piece.lightProbeUsage == LightProbeUsage.BlendProbes);
        var copy = piece.sharedMaterial;
        Check(piece.Materials.Length == 3 && copy != null && copy.color.g == 1 && piece.Materials[2] == outline && mesh.GetTriangles(2).SequenceEqual(mesh.GetTriangles(0)));
        quarters[0].GetComponent<Sliceable>().Despawn();
        Settle();
        Check(copy == null && Cube("plain", 0, 5, 0).Slice(Middle).Contains(quarters[0]) && piece.Tint == null && piece.renderingLayerMask == 1 && piece.Materials.Length == 2);
    }

    public static void LiftingOneOfTwoFingersIsNoStroke()
    {
        var cube = Cube("cube", 0, 0, 0).AddComponent<Sliceable>();
        AddCamera().AddComponent<SwipeSlicer>();
        (Hand.IsTouch, Hand.IsDown, Hand.Position, Hand.Second) = (true, true, new Vector2(200, 300), new Vector2(600, 300));
        Settle();
        Hand.IsDown = false;
        Settle();
        Hand.Second = null;
        Settle();
        Check(cube != null);
    }

    public static void APressWithinOneFrameIsAClick()
    {
        var clicks = 0;
        Cube("cube", 0, 0, 0);
        AddCamera().AddComponent<Picker>().onClick.AddListener(_ => clicks++);
        (Hand.Position, Hand.WasPressed) = (new Vector2(400, 300), true);
        Settle();
        Check(clicks == 1);
    }

    public static void APieceKeepsItsMeshesForAsLongAsItsGameObjectLives()
    {
        var piece = Cube("cube", 0, 0, 0).Slice(Middle)[0];
        var mesh = piece.GetComponent<MeshFilter>().sharedMesh;
        Object.Destroy(piece.GetComponent<Sliceable>());
        Settle();
        Check(mesh != null && At(0.2f, 0).gameObject == piece);
        Object.Destroy(piece);
        Settle();
        Check(mesh == null);
    }

    public static void ARefusedMeshCanBeUnloaded()
    {
        // Many, since Mono takes any stale word on the stack for a reference.
        var meshes = Enumerable.Range(0, 20).Select(_ =>
        {
            var filter = Cube("scenery", 0, 0, 0).GetComponent<MeshFilter>();
            filter.sharedMesh.isReadable = false;
            Picker.Add(filter.GetComponent<Renderer>());
            return new WeakReference(filter.sharedMesh);
        }).ToArray();
        Engine.UnloadScene();
        Settle();
        GC.Collect();
        Check(meshes.Count(mesh => mesh.IsAlive) < 10);
    }

    private sealed class EarlyScript : MonoBehaviour
    {
        private void OnEnable() => MeshbladeScene.Instance.maxPieces = 7;
    }

    public static void TheScenesSettingsAreFoundWhateverWakesFirst()
    {
        var holders = new[] { new GameObject("script"), new GameObject("settings") };
        foreach (var holder in holders) holder.SetActive(false);
        holders[0].AddComponent<EarlyScript>();
        var settings = holders[1].AddComponent<MeshbladeScene>();
        Engine.Wake(holders);
        Check(settings.maxPieces == 7);
    }

    public static void AnEditorToolCanSliceAndPlayThenStartsAfresh()
    {
        Application.isPlaying = false;
        var cube = Cube("cube", 0, 0, 0);
        Check(cube.Slice(Middle).Length == 2 && cube == null && Driver.Instance.gameObject.hideFlags == HideFlags.HideAndDontSave);
        Engine.Play();
        Check(Driver.Instance.gameObject.Survives && Resources.FindObjectsOfTypeAll<Driver>().Length == 1);
    }

    public static void AReloadOfScriptsKeepsOneDriverAndItsPieces()
    {
        var piece = Cube("cube", 0, 0, 0).Slice(Middle)[0];
        var settings = new GameObject("settings").AddComponent<MeshbladeScene>();
        Settle();
        Engine.ReloadScripts();
        Settle();
        Check(Resources.FindObjectsOfTypeAll<Driver>().Length == 1 && MeshbladeScene.Instance == settings && piece.GetComponent<Sliceable>().IsPiece);
        Check(piece.Slice(new Plane(Vector3.up, default)).Length == 2);
    }

    public static void ShearedAndMirroredPiecesKeepTheirShape()
    {
        foreach (var width in new[] { 3, -3 })
        {
            var (parent, cube) = (new GameObject("parent"), Cube("cube", 0, 0, 0));
            Below(parent, cube).transform.localRotation = Quaternion.AngleAxis(30, Vector3.forward);
            parent.transform.localScale = new Vector3(width, 1, 1);
            var corners = RendererOf(cube).Points;
            var pieces = cube.Slice(Middle).SelectMany(half => half.Slice(new Plane(Vector3.forward, default))).ToArray();
            Check(pieces.Length == 4 && corners.All(corner => pieces.SelectMany(piece => RendererOf(piece).Points).Any(point => (point - corner).sqrMagnitude < 1e-8)));
            Near(pieces.Sum(piece => Drawn(piece).Mass.Volume), 3);
        }
    }

    public static void AModelAtScale100GetsCapsAndHullsInTheWorldsUnits()
    {
        var (cube, uvs) = (Cube("cube", 0, 0, 0), new List<Vector4>());
        var tiny = cube.GetComponent<MeshFilter>().sharedMesh;
        (tiny.vertices, cube.transform.localScale, MeshbladeScene.Instance.capUvScale) = (Array.ConvertAll(tiny.vertices, vertex => vertex * 0.01f), Vector3.one * 100, 1);
        var piece = cube.Slice(Middle)[0];
        var mesh = piece.GetComponent<MeshFilter>().sharedMesh;
        mesh.GetUVs(0, uvs);
        Near(mesh.GetTriangles(1).Max(at => uvs[at].x) - mesh.GetTriangles(1).Min(at => uvs[at].x), 1);
        Near(piece.GetComponent<MeshCollider>().sharedMesh.vertices.Max(vertex => vertex.y), 0.5);
        Near(Drawn(piece).Mass.Volume, 0.5);
    }

    public static void NewBonesAndARootBoneAreFollowed()
    {
        var (cloth, face) = (new GameObject("cloth").AddComponent<SkinnedMeshRenderer>(), new GameObject("face").AddComponent<SkinnedMeshRenderer>());
        var (mesh, bone) = (Mesh.Box(1), new GameObject("bone").transform);
        (mesh.boneWeights, mesh.bindposes) = (Enumerable.Repeat(new BoneWeight { weight0 = 1 }, 24).ToArray(), new[] { Matrix4x4.Translate(Right * 2) });
        (cloth.sharedMesh, cloth.bones, face.sharedMesh, bone.position) = (mesh, new[] { cloth.transform }, Mesh.Box(1), Vector3.up * 3);
        foreach (var renderer in new[] { cloth, face }) Picker.Add(renderer);
        (cloth.bones, face.rootBone) = (new[] { bone }, bone);
        for (var frame = 0; frame < 30; frame++) Engine.Frame();
        Check(At(2, 3) == cloth && At(0, 3) == face && At(2, 0) == null && At(0, 0) == null);
    }

    public static void ChildrensCollidersAreMadeConvexOrNamed()
    {
        var cube = Cube("cube", 0, 0, 0);
        var (inactive, unreadable) = (Below(Below(cube, new GameObject("holder")), new GameObject("inactive")).AddComponent<MeshCollider>(), Below(cube, new GameObject("unreadable")).AddComponent<MeshCollider>());
        inactive.gameObject.SetActive(false);
        unreadable.sharedMesh = new Mesh { isReadable = false };
        cube.Slice(Middle);
        Check(inactive.convex && !unreadable.enabled && Engine.Log.Single().Contains("\"unreadable\""));
    }
}
